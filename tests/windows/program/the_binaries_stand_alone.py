"""What a player is given needs nothing beside it."""

import os
import re
import unittest

from programs import SOURCE, WINDOWS, ProgramTest

PARTS_OF_WINDOWS = {"advapi32", "crypt32", "kernel32", "msvcrt", "shell32", "user32", "ws2_32"}


class Binaries(ProgramTest):
    def headers_of(self, name: str) -> str:
        return self.output_of(os.environ["OBJDUMP"], "-p", str(WINDOWS / name))

    def test_they_need_only_windows_itself(self) -> None:
        for name in ("tickwire-client.exe", "tickwire.dll"):
            needed = set(re.findall(r"dll name: (\S+)\.dll", self.headers_of(name).lower()))
            self.assertIn("kernel32", needed)
            self.assertEqual(needed - PARTS_OF_WINDOWS, set(), name)

    def test_the_dll_exports_the_functions_of_its_header_and_nothing_else(self) -> None:
        header = (SOURCE / "client/c/include/tickwire/tickwire.h").read_text()
        declared = re.findall(r"^TW_API [^(]*\b(tw_\w+)\(", header, re.MULTILINE)
        table = self.headers_of("tickwire.dll").partition("[Ordinal/Name Pointer] Table")[2]
        exported = [line.split()[-1] for line in table.partition("\n\n")[0].strip().splitlines()]
        self.assertIn("tw_connect", exported)
        self.assertCountEqual(exported, declared)


if __name__ == "__main__":
    unittest.main()
