// Package cpu chooses between the assembly loops and their plain Go twins.
package cpu

// Assembly reports whether the assembly loops run. Only tests change it, to
// compare the twins.
var Assembly = supported()
