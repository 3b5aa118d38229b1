// Package class reads the Blueprint classes of a package: their parents,
// interfaces, variables and functions. It needs no mappings.
//
// A field is a variable, a parameter or a local. From 4.25 a class or function
// holds its fields; before that each field is an export, and one of its children.
//
// A reading is one guess at the layouts that differ between releases. A header
// often allows several, and the sizes and offsets in the data tell which is right.
package class
