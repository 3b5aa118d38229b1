// Package bink decodes the Bink Audio of Unreal Engine 5, which is not that of
// Bink's video files.
//
// A stream is a header and packets. A packet holds one block of each channel,
// and a block is the quantised coefficients of a cosine transform. The last
// sixteenth of a block overlaps the next, so a packet depends only on the one
// before. A band is a run of coefficients that share a step, and a group is a
// run that is stored with one width. Either the header has a seek table, or seek
// blocks between the packets give the places of those that follow.
package bink
