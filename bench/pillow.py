"""The peer of the suites "pixels" and "png".

    decode FILE.dds       prints the least CPU seconds that decoding took
    convert FROM TO       saves each file of a folder as a PNG, on all cores
"""
import multiprocessing
import os
import sys
import time

from PIL import Image


def decode(path):
    with Image.open(path) as image:
        mode, size, (_, _, start, arguments) = image.mode, image.size, image.tile[0]
    with open(path, "rb") as file:
        blocks = file.read()[start or (148 if arguments[0] > 5 else 128):]
    times = []
    for _ in range(5):
        before = time.process_time()
        Image.frombytes(mode, size, blocks, "bcn", arguments)
        times.append(time.process_time() - before)
    print(min(times))


def save(source, target):
    with Image.open(source) as image:
        # Pillow gives BC1 an alpha channel, which uefs does not write.
        is_bc1 = getattr(image, "pixel_format", "") == "DXT1"
        (image.convert("RGB") if is_bc1 else image).save(target)


def convert(source, target):
    os.makedirs(target)
    with multiprocessing.Pool(len(os.sched_getaffinity(0))) as pool:
        pool.starmap(save, [(os.path.join(source, name), os.path.join(target, name + ".png")) for name in os.listdir(source)], 1)


if __name__ == "__main__":
    {"decode": decode, "convert": convert}[sys.argv[1]](*sys.argv[2:])
