// Package bytecode decodes the script of a Blueprint function.
//
// A script is a run of statements, and a statement is a tree of expressions.
// Each is stored as a token, which is one byte, and then its operands. The
// engine widens names and references as it loads them, so a script has a disk
// size and a larger memory size. An offset is a position in memory.
//
// Tokens that differ only in how the engine runs them decode to the same Op.
package bytecode
