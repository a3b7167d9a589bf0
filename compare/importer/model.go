package importer

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
)

// A Model reads text as one importer would. It is safe for concurrent use.
type Model struct {
	file File
}

// Columns is the number of cells in each row.
func (m *Model) Columns() int { return m.file.Table.Columns }

// Top reads the start of a file, which b.Raw holds without its BOM.
func (m *Model) Top(b *record.Batch, atEOF bool) Load {
	lines, at := m.file.Skip, 0
	if m.file.Header {
		lines++
	}
	if lines == 0 {
		return m.Row(b, 0, atEOF)
	}
	for range lines {
		end, next := m.file.Table.Dialect.CutLine(b.Raw[at:])
		if end == next && !atEOF {
			return Load{}
		}
		at += next
	}
	return Load{Row: record.Row{End: uint32(at), Next: uint32(at)}, Outcome: Skipped}
}

// Row reads the row that begins at b.Raw[at].
func (m *Model) Row(b *record.Batch, at int, atEOF bool) Load {
	d := &m.file.Table.Dialect
	end, next := d.CutLine(b.Raw[at:])
	if end == next && !atEOF {
		return Load{}
	}
	end, next = at+end, at+next
	load := Load{Row: record.Row{Start: uint32(at), End: uint32(end), Next: uint32(next)}, Outcome: Loaded}
	for column := range m.Columns() {
		if at > end {
			b.Add(end, end, end, record.Null)
			continue
		}
		n := bytes.Index(b.Raw[at:end], []byte(d.Delimiter))
		if n < 0 || column == m.Columns()-1 {
			n = end - at
		}
		b.Add(at, at, at+n, 0)
		at += n + len(d.Delimiter)
	}
	return load
}

// Agrees reports whether the importer is certain to load every record of b as it stands there.
func (m *Model) Agrees(*record.Batch) bool { return false }
