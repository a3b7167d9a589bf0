package importer

import (
	"bytes"
	"slices"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/record"
)

// A proof lists what could make an importer misread a sound record.
type proof struct {
	// possible is false if it may misread any.
	possible bool
	hazards  [][]byte
	// lineBreaks says that those inside values are hazards too.
	lineBreaks bool
}

func (m *Model) newProof() proof {
	t, d := &m.file.Table, &m.file.Table.Dialect
	p := proof{possible: m.count == t.Columns && !d.Trim && !d.Positional() && !t.TrailingDelimiter}
	sameQuote := m.quote == d.Quote
	for i, col := range m.columns {
		sameDelimiter := col.delimiter == d.Delimiter || i == len(m.columns)-1
		p.possible = p.possible && sameDelimiter && col.width.size == 0
		sameQuote = sameQuote && col.qualified
	}
	hazards := []string{d.EscapeChar(), d.QuoteToken, d.Null, m.endMarker}
	switch {
	case !sameQuote:
		hazards = append(hazards, d.Quote, m.quote)
	case !m.style.doubles() && d.Doubles():
		hazards = append(hazards, d.Quote+d.Quote)
	}
	if m.style.backslashes() {
		hazards = append(hazards, `\`)
	}
	if m.null != nil {
		hazards = append(hazards, *m.null)
	}
	if m.nul != nulIsData {
		hazards = append(hazards, "\x00")
	}
	slices.Sort(hazards)
	for _, hazard := range slices.Compact(hazards) {
		if hazard != "" {
			p.hazards = append(p.hazards, []byte(hazard))
		}
	}
	p.lineBreaks = m.style == univocity || d.Newline != "" && d.Newline != m.newline
	return p
}

// Agrees reports whether the importer, if it begins a row where b does, is
// certain to load every record of b as it stands there. It is much quicker than
// [Model.Row], and false whenever there is doubt.
func (m *Model) Agrees(b *record.Batch) bool {
	if !m.proof.possible || b.Kind != record.Records || len(b.Repairs) > 0 {
		return false
	}
	if m.recodes && !ascii.Valid(b.Raw) {
		return false
	}
	for _, hazard := range m.proof.hazards {
		if bytes.Contains(b.Raw, hazard) {
			return false
		}
	}
	return m.agreesOnLines(b) && m.agreesOnLengths(b)
}

func (m *Model) agreesOnLines(b *record.Batch) bool {
	want := m.newline
	if m.style == toggled {
		want = m.file.lineEnd()
	}
	breaks := 0
	for _, row := range b.Rows {
		end := b.Raw[row.End:row.Next]
		if len(end) == 0 || m.lineEnd(end) != len(end) || want != "" && len(end) != len(want) || m.style == toggled && end[0] != want[0] ||
			m.skipsBlank && blank(b.Raw[row.Start:row.End]) {
			return false
		}
		breaks += len(end)
	}
	return !m.proof.lineBreaks || breaks == bytes.Count(b.Raw, []byte{'\n'})+bytes.Count(b.Raw, []byte{'\r'})
}

func (m *Model) agreesOnLengths(b *record.Batch) bool {
	if !m.altersValues {
		return true
	}
	for row := range b.Rows {
		for i, f := range b.Record(row) {
			if !m.columns[i].length.holds(b.Value(f)) {
				return false
			}
		}
	}
	return true
}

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
