"""Why a bot chose as it did."""
