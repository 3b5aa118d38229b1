// Package soundwave finds the audio of a SoundWave export, with no mappings and
// no version, and makes it playable.
//
// The audio follows the properties in one of two forms. The inline form has a
// whole stream for each format, in one bulk. The streamed form has one stream
// cut into chunks, of which the first is in the export and holds the codec's header.
package soundwave
