"""What `numbers` refuses. A server of the test's own stands in for Hugging Face."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from arithmoscope import UserError, numbers
from arithmoscope.adapters.language import loading


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prompt": "a + {b} = "}, r"has no \{a\}"),
        ({"prompt": "{a} + {b} = {a.__class__}"}, "may have only"),
        ({"prompt": "{a} + {b = "}, "no template"),
        ({"task": "a*b"}, "is not one of"),
        ({"range": "49-10"}, "the lower first"),
        ({"range": (0, 12)}, "too short"),
        ({"range": "0-9999"}, "over 1,000,000 prompts"),
    ],
)
def test_bad_questions_are_refused_before_any_model_is_looked_for(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        numbers(tmp_path, **options)


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"arithmoscope\[language\]"):
        numbers(tmp_path)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            {"model_type": "llama", "hidden_size": 65536, "num_hidden_layers": 100},
            "too large for this machine",
        ),
        ({"model_type": "bert"}, "no causal language model"),
        ({"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}, "own code is never run"),
        ({"model_type": "gpt2", "n_layer": 1}, "cannot be read"),
    ],
)
def test_a_folder_that_cannot_be_used_is_refused_and_its_code_is_not_run(tmp_path, config, message):
    pytest.importorskip("transformers")
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(UserError, match=message):
        numbers(tmp_path)
    assert not (tmp_path / "ran").exists()


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if "cut-off" in self.path:
            return
        self.send_response(403 if "gated" in self.path else 404)
        self.send_header("X-Error-Code", "GatedRepo" if "gated" in self.path else "RepoNotFound")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("some/gated", "is gated"),
        ("some/unknown", "nor a model of that name"),
        ("some/cut-off", "not be reached"),
    ],
)
def test_a_name_that_cannot_be_fetched_gets_one_line(tmp_path, name, message):
    pytest.importorskip("transformers")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        local = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        command = [sys.executable, "-m", "arithmoscope", "numbers", name]
        environment = {"PATH": os.environ["PATH"], **local}
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=60, check=False
        )
        server.shutdown()
    assert done.returncode
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
