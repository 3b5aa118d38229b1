// Package gltf shows a mesh as a binary glTF file, with its skeleton, morph targets
// and materials.
//
// The file is a document in JSON and then a binary part, which is a row of arrays
// and images. Each array has a fixed stride, so the size follows from counts and a
// read converts only its own range. Only the bounds of positions in the document
// depend on the data; they are printed at a fixed width, when first read.
//
// Unreal is left-handed with Z up, in centimetres, and glTF right-handed with Y up,
// in metres. Swapping Y and Z does both, and leaves each triangle's corners in order.
package gltf
