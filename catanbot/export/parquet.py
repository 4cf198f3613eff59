"""Writes batches of rows to a Parquet file, which appears only once it is whole."""

import json
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from catanbot.support.atomic_write import users_file
from catanbot.tournaments.store.rows import Header

FORMAT = 1


def write_parquet(
    path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch], header: Header, *, overwrite: bool
) -> int:
    """Returns the number of rows. Each batch is a row group, so only one is in memory."""
    about = {"format": str(FORMAT), "seed": str(header.seed), "settings": json.dumps(header.all_settings)}
    schema, rows = schema.with_metadata((schema.metadata or {}) | about), 0
    scalars = [field.name for field in schema if not pa.types.is_nested(field.type)]  # lists' would take long
    with (
        users_file(path, overwrite=overwrite) as file,
        parquet.ParquetWriter(file, schema, compression="zstd", write_statistics=scalars) as out,
    ):
        for batch in batches:
            out.write_batch(batch)
            rows += len(batch)
    return rows
