// Package texture reads cooked textures and sprites, of engines 4.14 to 5.8.
//
// A texture export is its properties and then one or more entries, each a pixel
// format with a chain of mips. A mip holds its slices one after another: the
// faces of a cube, the images of an array or the layers of a volume. A virtual
// texture has square tiles in place of mips, gathered into chunks.
//
// The first entry is found without decoding the properties, so no mappings are
// needed. It stores its format twice and says where it ends, and only one of the
// engine's layouts arrives exactly there, so no version is needed either.
package texture
