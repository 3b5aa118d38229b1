// Package pixel decodes the pixel formats that GPUs read, following the Khronos
// Data Format Specification.
//
// A Format stores pixels in blocks of a fixed size, which for an uncompressed
// format are 1 × 1. A Surface is one image of such blocks, in rows from the top.
// Decoding gives pixels in the format's Layout, which never depends on their values.
// Every bit pattern decodes to something, so only reading can fail.
package pixel
