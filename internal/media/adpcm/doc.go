// Package adpcm decodes the engine's ADPCM and the two kinds of Wwise.
//
// In all three a block holds the samples of one channel, and decodes on its own.
// A row is the blocks of all channels that play at the same time.
package adpcm
