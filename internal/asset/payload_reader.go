package asset

import "io"

// ReadPayload starts another reader, on fields that the export keeps in bulk data.
// It shares the package's names. A payload holds no bulk data of its own.
func (r *ExportReader) ReadPayload(payload *io.SectionReader) *ExportReader {
	return &ExportReader{pkg: r.pkg, export: r.export, data: payload}
}
