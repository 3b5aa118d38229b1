// Package tree merges sources of files into one immutable index, and shows that
// with generated files added. It knows no file format.
//
//   - A source is one container's files, by number. A container is what a source
//     reads: an IoStore container, a pak, a .lin or a folder of loose files.
//   - A layer is a source with its rank. An index is the files of some layers as
//     one tree; the merged index has all of them.
//   - A stored file is one that a source holds. A generated file is made from a
//     stored one, its origin, by a view (see package views).
//   - An output is all the generated files of one suffix, whichever view makes them.
//   - A member is a file in a generated folder, such as X.exports.
//   - A node is the number of any of these, stored or generated.
//   - A package root is a folder that the engine knows by a name of its own, as /Game.
//   - A gap is something that the tree lacks, with the cause.
package tree
