"""Parses each line of the file `lines`, in hexadecimal, as the message that its argument names, and
prints it as stock protobuf writes it, with each field once."""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory

files = descriptor_pb2.FileDescriptorSet.FromString(Path("descriptors").read_bytes())
kind = message_factory.GetMessages(files.file)[sys.argv[1]]
for line in Path("lines").read_text().splitlines():
    print(kind.FromString(bytes.fromhex(line)).SerializeToString().hex())
