"""Reads ./message with nothing but ./descriptors, changes it, and writes it to stdout."""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory

files = descriptor_pb2.FileDescriptorSet.FromString(Path("descriptors").read_bytes())
classes = message_factory.GetMessages(files.file)
message = classes[sys.argv[1]].FromString(Path("message").read_bytes())
message.DiscardUnknownFields()
message.list.append(message.numbers.i8)
message.shape.string = message.name
sys.stdout.buffer.write(message.SerializeToString())
