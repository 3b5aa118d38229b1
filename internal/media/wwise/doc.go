// Package wwise makes the audio of Audiokinetic's Wwise playable.
//
// A medium is one .wem: a RIFF file in one of Wwise's codecs. A bank (.bnk), a
// file package (.pck) or an Unreal package may hold media, each under a numeric
// id. A prefetch is the opening of a medium that is stored whole elsewhere.
//
// Wwise's Vorbis leaves out what a standard decoder needs: the identification
// header, some bits of the setup and of each packet, and the codebooks, which it
// names by their number in a table that no game's data holds.
package wwise
