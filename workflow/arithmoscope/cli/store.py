"""Commands that look after the store of trained networks."""

from typing import Annotated

import typer

from arithmoscope.cli.pipeline import plan_for


def keep(context: typer.Context) -> None:
    """Keep the trained networks in use through an upgrade, or an edit that you know changes nothing.

    Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.pipeline.keep import keep_networks

    plan = plan_for(config_from_arguments(context.args))
    if kept := keep_networks(plan):
        plan.fingerprints.save_kept()
        print(f"Kept {kept} {'file' if kept == 1 else 'files'}.")
    else:
        print("Nothing to keep: no network here is stale through its code alone.")


def clean(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", help="Delete them. This cannot be undone.")] = False,
) -> None:
    """List the stored networks that this config does not use. Nothing else ever deletes weights.

    Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.pipeline.keep import keep_networks
    from arithmoscope.pipeline.lock import lock_results
    from arithmoscope.pipeline.store_care import delete_networks, unused_networks

    plan = plan_for(config_from_arguments(context.args))
    keep_networks(plan)  # so that whatever `keep` could still put to use is spared
    unused = unused_networks(plan)
    if not unused:
        print(f"Nothing to clean: {plan.root} has no stored network that this config does not use.")
        return
    megabytes = sum(stored.path.stat().st_size for stored in unused) / 1e6
    amount = f"{len(unused):,} {'file' if len(unused) == 1 else 'files'} ({megabytes:,.1f} MB)"
    for stored in unused:
        print(stored.path)
    if not yes:
        print(f"This config does not use {amount}. Nothing was deleted; --yes deletes what is listed.")
        return
    with lock_results(plan.root, alone=True):
        delete_networks(plan, unused)
    print(f"Deleted {amount}.")
