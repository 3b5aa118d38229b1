// Package picture writes pixels as PNG and EXR files.
//
// A Picture has dimensions and a way to decode any part of itself, and holds no
// pixels. Its uncompressed file has a size that follows from the dimensions, and
// is made of bands: runs of rows, each decoded when a read touches it.
package picture
