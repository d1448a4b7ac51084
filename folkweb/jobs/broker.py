"""The embedded broker: kombu's folder of message files, made safe against half-written ones."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from folkweb.datafolder import write_whole


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu writes in place, and a worker that finds the file still empty dies.
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        path.parent.mkdir(exist_ok=True)
        write_whole(path, dumps(payload).encode())


class Transport(filesystem.Transport):
    Channel = Channel
