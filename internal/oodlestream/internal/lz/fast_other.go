//go:build !amd64 || noasm

package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

// Without assembly, all the work is left to plain Go.

func (*krakenRun) runFast(*Decoder) error    { return nil }
func (*leviathanRun) runFast(*Decoder) error { return nil }
func (*mermaidRun) runFast() error           { return nil }

func addLiteralsFast(_, _ []byte) int { return 0 }

func unpackDistancesFast([]uint32, *packedLists, *bitstream.Pair) int { return 0 }
func widenFast([]uint32, []byte) int                                  { return 0 }
func readFarFast([]uint32, []byte) int                                { return 0 }
func interleaveFast(_, _, _ []byte) int                               { return 0 }
