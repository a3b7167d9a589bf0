package importer

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
)

// OnlyCuts reports whether the importer reads a record of b that holds no line
// break by cutting it at every delimiter, with the file's qualifiers as data
// and no other change. Like [Model.Agrees], it is false whenever there is doubt.
func (m *Model) OnlyCuts(b *record.Batch) bool {
	if !m.proof.possible || m.quote != "" || m.style != unquoted || m.altersValues || b.Kind != record.Records || len(b.Repairs) > 0 {
		return false
	}
	for _, hazard := range m.proof.hazards {
		if string(hazard) != m.file.Table.Dialect.Quote && bytes.Contains(b.Raw, hazard) {
			return false
		}
	}
	return m.agreesOnLines(b)
}

// KeepsSurplus reports whether a row's surplus fields stay in its last column.
func (m *Model) KeepsSurplus() bool { return m.surplus == staysInLastColumn }
