"""Where a user's own Python file, and the modules beside it, are imported from."""

from pathlib import Path


def search_path(file: Path) -> list[Path]:
    """The file's folder, or the one that holds its package; then the folder that the run is in."""
    root = file.resolve().parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return [*dict.fromkeys([root, Path.cwd().resolve()])]


def module_name(file: Path) -> str:
    parts = file.resolve().relative_to(search_path(file)[0]).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")
