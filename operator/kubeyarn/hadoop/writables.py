"""Hadoop's own kind of variable-length number, which is not protobuf's, and the fields that begin with one."""

import io


def vint(number: int) -> bytes:
    """Encodes a number that is not negative, as Hadoop's WritableUtils does."""
    size = (number.bit_length() + 7) // 8
    return bytes([number]) if number < 128 else bytes([0x90 - size]) + number.to_bytes(size)


class Reader(io.BytesIO):
    """Reads numbers and fields, and raises ValueError if the data is damaged or ends too soon."""

    def exactly(self, size: int) -> bytes:
        if size > self.getbuffer().nbytes - self.tell():
            raise ValueError("it ends too soon")
        return self.read(size)

    def number(self, most_bytes: int = 4) -> int:
        [first] = self.exactly(1)
        if first >= 128 and not 0x90 - most_bytes <= first < 0x90:
            raise ValueError("a number in it is negative or too large")
        return first if first < 128 else int.from_bytes(self.exactly(0x90 - first))

    def field(self) -> bytes:
        """Reads a length, and then that many bytes."""
        return self.exactly(self.number())
