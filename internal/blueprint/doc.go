// Package blueprint writes the Blueprint classes of a package as text: parent,
// interfaces, variables, and each function and event as pseudocode. It needs no
// mappings. docs/blueprints.md defines the notation.
//
// The packages below it do the steps: class reads the exports, bytecode decodes
// a script, and flow gives that its structure. This one names things and prints.
//
// A stub is the small function that the compiler makes for an event. It copies
// its parameters to the event graph and calls that with the offset to enter at.
// A part is what is printed under one heading: a function, an event, or a section
// that is no one's own. Labels and temporaries are numbered within their part,
// so that a change to one part leaves the text of the others as it is.
package blueprint
