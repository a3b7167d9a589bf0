package importer

import (
	"math"
	"slices"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A precheck finds the well-formed records that an importer is sure to read as flatiron does.
type precheck struct {
	*model
	// possible is false if the importer may misread any record.
	possible bool
	// A conflict is text that the two may read differently. Those of one byte are kept as a set.
	conflictBytes scan.Set
	longConflicts []string

	// conflicts marks where each begins in the batch.
	conflicts, first, second scan.Mask
	safe                     []bool
}

func (m *model) Splitting() (s scan.Splitting, only bool) {
	only = m.quote == "" && m.style == unquoted && m.surplus != failsLoad && !m.skipsBlank &&
		m.safeLength == math.MaxInt && !m.recodes && !m.retypes && len(m.quirks) == 0
	return scan.Splitting{
		KeepsSurplus: m.surplus == staysInLastColumn, EmptyIsNull: m.emptyIsNull(),
		EndsAtLF: m.newline == "" && !m.skipsLineEnds,
	}, only
}

func (m *model) Precheck(exceptQuote bool) func(*record.Batch) []bool {
	t, d := &m.file.Table, &m.file.Table.Dialect
	p := &precheck{model: m, possible: m.count == t.Columns && !d.Trim && !d.Positional() && !t.Aligned && !t.TrailingDelimiter}
	// A blank line is a quirk that the file's own reading may take for NULL.
	p.possible = p.possible && (m.count > 1 || len(m.quirks) == 0)
	for i, col := range m.columns {
		sameDelimiter := col.delimiter == d.Delimiter || i == len(m.columns)-1
		p.possible = p.possible && sameDelimiter && col.width.Size == 0
	}
	for _, conflict := range m.conflictingText() {
		switch {
		case exceptQuote && conflict == d.Quote:
		case len(conflict) <= 1:
			p.conflictBytes.Add(conflict)
		case !slices.Contains(p.longConflicts, conflict):
			p.longConflicts = append(p.longConflicts, conflict)
		}
	}
	return p.safeRecords
}

func (m *model) conflictingText() []string {
	d := &m.file.Table.Dialect
	conflicts := []string{d.EscapeChar(), d.QuoteToken, d.Null, m.endMarker}
	switch {
	case m.quote != d.Quote || slices.ContainsFunc(m.columns, func(col columnRules) bool { return !col.qualified }):
		conflicts = append(conflicts, d.Quote, m.quote)
	case !m.style.doubles() && d.Doubles():
		conflicts = append(conflicts, d.Quote+d.Quote)
	}
	if m.style.backslashes() {
		conflicts = append(conflicts, `\`)
	}
	if m.trimsStart {
		conflicts = append(conflicts, d.Delimiter+" ", d.Delimiter+"\t")
	}
	if m.null != nil {
		conflicts = append(conflicts, *m.null)
	}
	if m.nul != nulIsData {
		conflicts = append(conflicts, "\x00")
	}
	if m.style == univocity || d.Newline != "" && d.Newline != m.newline {
		conflicts = append(conflicts, "\r", "\n")
	}
	return conflicts
}

func (p *precheck) safeRecords(b *record.Batch) []bool {
	if !p.possible || b.Kind != record.Records || len(b.Repairs) > 0 {
		return nil
	}
	p.markConflicts(b.Raw)
	p.safe = slices.Grow(p.safe[:0], b.Len())[:b.Len()]
	looksAtValues := len(p.quirks) > 0 || p.recodes || p.retypes || p.trimsStart || p.skipsBlank || p.longestRow > 0
	conflict, failures := -1, 0
	for i, row := range b.Rows {
		if conflict < int(row.Start) {
			conflict = p.conflicts.Next(int(row.Start))
		}
		p.safe[i] = conflict >= int(row.End) && p.endsRightly(b.Raw, row)
		if p.safe[i] && (looksAtValues || int(row.End-row.Start) > p.safeLength) {
			// Where nearly every record fails, looking at the values only doubles the work.
			const patience = 16
			if p.safe[i] = (failures < patience || failures%patience == 0) && p.keepsValues(b, i); p.safe[i] {
				failures = 0
			} else {
				failures++
			}
		}
	}
	return p.safe
}

func (p *precheck) markConflicts(text []byte) {
	p.conflicts = p.conflictBytes.Find(p.conflicts, text)
	for _, token := range p.longConflicts {
		if p.first = scan.Equal(p.first, text, token[0]); p.first.Empty() {
			continue
		}
		// The first two bytes are enough, since a record that is marked in vain only takes longer.
		p.second = scan.Equal(p.second, text[1:], token[1])
		for i, word := range p.second {
			p.conflicts[i] |= word & p.first[i]
		}
	}
}

// endsRightly reports whether a record has the line end that the importer expects.
func (p *precheck) endsRightly(text []byte, row record.Row) bool {
	size := int(row.Next - row.End)
	return size > 0 && p.lineEnd(text[row.End:]) == size && (p.style != toggled || string(text[row.End:row.Next]) == p.file.lineEnd())
}

// keepsValues reports whether the importer loads a record's values unchanged, once it has found them.
func (p *precheck) keepsValues(b *record.Batch, row int) bool {
	line := b.Raw[b.Rows[row].Start:b.Rows[row].End]
	if p.skipsBlank && blank(line) || p.trimsStart && len(line) > 0 && line[0] <= ' ' ||
		p.longestRow > 0 && len(line) > p.longestRow || p.recodes && !ascii.Valid(line) {
		return false
	}
	if q, _ := p.firstQuirk(b, line, func() []record.Field { return b.Record(row) }); q != nil {
		return false
	}
	if len(line) <= p.safeLength && !p.retypes {
		return true
	}
	for i, f := range b.Record(row) {
		if col, value := p.column(i), b.Value(f); !col.Length.Holds(value) || col.conversion != nil && col.conversion.convert(value).changes() ||
			p.retypes && !plainlyKept(value) && retype(value).changes() {
			return false
		}
	}
	return true
}
