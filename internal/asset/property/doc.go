// Package property decodes what is inside exports: tagged and unversioned
// property lists, and the bodies of tables.
//
// A dialect is the set of format changes that a release has; a header may allow
// several, and each is tried. A native is a struct with a layout of its own.
//
// Before 5.4 the tag of a set or map is vague: it does not name the struct or enum
// of its items. A site is one such property, in all the places where an export
// stores it. A survey is a first pass that weighs the readings of each site.
//
// A choice is something that the mappings leave open, such as which of two structs
// of one name is meant. The export is decoded with each answer.
package property
