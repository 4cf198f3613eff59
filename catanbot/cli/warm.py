"""`catanbot warm`."""

from catanbot.cli.arguments import AsJson
from catanbot.cli.output import print_json, print_out, refuse
from catanbot.engines.choice import NativeUnavailable, load_kernel


def warm(as_json: AsJson = False) -> None:
    """Build the native engine now, as for an image or a cluster."""
    try:
        load_kernel()
        from catanbot.engines.kernel_cache import kernel_path, read_kernel

        if not read_kernel(path := kernel_path()):
            advice = "set CATANBOT_CACHE to a folder that you can write to"
            raise NativeUnavailable(f"the native engine works, but cannot be kept in {path.parent}; {advice}")
    except NativeUnavailable as error:
        refuse("no_native_engine", error, as_json)
    if as_json:
        print_json({"kernel": str(path)})
    else:
        print_out(f"the native engine is ready, in {path}")
