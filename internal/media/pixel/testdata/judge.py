"""Decodes the blocks on standard input with an outside decoder.

    judge.py pillow|mesa FORMAT WIDTH HEIGHT

The pixels are RGBA bytes, or for BC6H RGB halves.
"""
import ctypes
import sys


def pillow(name, size, blocks):
    from PIL import Image

    mode, number = {
        "PF_DXT1": ("RGBA", 1), "PF_DXT3": ("RGBA", 2), "PF_DXT5": ("RGBA", 3),
        "PF_BC4": ("L", 4), "PF_BC5": ("RGB", 5), "PF_BC7": ("RGBA", 7),
    }[name]
    return Image.frombytes(mode, size, blocks, "bcn", (number, "")).convert("RGBA").tobytes()


def mesa(name, size, blocks):
    texture_2d, rgb, rgba, byte, half = 0x0DE1, 0x1907, 0x1908, 0x1401, 0x140B
    number = {
        "PF_BC6H": 0x8E8F, "PF_BC7": 0x8E8C, "PF_ETC1": 0x9274, "PF_ETC2_RGB": 0x9274, "PF_ETC2_RGBA": 0x9278,
        "PF_ETC2_R11_EAC": 0x9270, "PF_ETC2_RG11_EAC": 0x9272, "PF_ASTC_4x4": 0x93B0, "PF_ASTC_6x6": 0x93B4,
        "PF_ASTC_8x8": 0x93B7, "PF_ASTC_10x10": 0x93BB, "PF_ASTC_12x12": 0x93BD,
    }[name]
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContext.restype = ctypes.c_void_p
    context = ctypes.c_void_p(gl.OSMesaCreateContext(rgba, None))
    screen = ctypes.create_string_buffer(4)
    gl.OSMesaMakeCurrent(context, screen, byte, 1, 1)
    gl.glCompressedTexImage2D(texture_2d, 0, number, *size, 0, len(blocks), blocks)
    channels, sample, pixel_size = (rgb, half, 6) if name == "PF_BC6H" else (rgba, byte, 4)
    pixels = ctypes.create_string_buffer(size[0] * size[1] * pixel_size)
    gl.glGetTexImage(texture_2d, 0, channels, sample, pixels)
    if gl.glGetError():
        sys.exit("Mesa refused " + name)
    return pixels.raw


judge, name, width, height = sys.argv[1:]
decode = {"pillow": pillow, "mesa": mesa}[judge]
sys.stdout.buffer.write(decode(name, (int(width), int(height)), sys.stdin.buffer.read()))
