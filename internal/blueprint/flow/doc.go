// Package flow turns the jumps of a script into ifs and loops, and folds the
// compiler's temporaries into the statements that use them. No pass changes
// what a script does; where one cannot be sure of that, it does nothing.
//
// A block is a run of statements that is entered only at its top. The flow
// stack holds offsets that a script saves with push and returns to with pop;
// the compiler makes sequences and loops from it. A latent action, such as a
// delay, ends the run and later resumes the script at an offset. A temporary is
// a local that the compiler made to carry a value between two nodes of the
// editor's graph.
//
// The event graph is the one script that holds the code of all a class's
// events. Each event enters it at its own offset, and its locals last as long
// as the object. A section is the code that one entry alone leads to, or a
// piece that several share.
//
// The order of evaluation, which the passes keep, is this. The calls in a
// statement run from left to right, each after those among its arguments. A
// variable is read when the call or statement that takes it runs.
package flow
