package asset

// LegacyOffset returns where an export of a legacy or UE4 zen package started in
// the legacy file. Positions that UE4 stores inside an export count from that file's start.
func (p *Package) LegacyOffset(export int) int64 {
	if p.Layout != Zen4 {
		return p.Exports[export].Offset
	}
	return int64(le.Uint64(p.Zen.header[p.Zen.exportMap+int64(export)*zenExportSize:]))
}
