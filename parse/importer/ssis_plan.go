package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// ssisTarget keeps the input's delimiter and code page, since a package may already be set to them.
func ssisTarget(f File, d scan.Dialect) dialect.Target {
	d.Delimiter, d.Newline = cmp.Or(f.Table.Dialect.Delimiter, ","), "\r\n"
	t := target(d)
	t.Forbidden = "\x00"
	if t.Encoding = f.Encoding.String(); isWide(f.Encoding) {
		t.Encoding = utf16LE
	}
	return t
}

func (m *manager) target(f File) dialect.Target {
	d := m.dialect()
	if m.endsInEmptyColumn && d.Ragged && f.Table.Columns == len(m.columns)-1 {
		d.Widths, d.Ragged = d.Widths[:f.Table.Columns], false
	}
	t := target(d)
	t.Encoding, t.Forbidden = m.encoding.String(), "\x00"
	if slices.ContainsFunc(m.columns, func(col columnRules) bool { return !col.qualified }) {
		t.Quoting = dialect.Minimal
	}
	return t
}

// adapt makes a plan write exactly the rows above the data that the manager skips.
func (m *manager) adapt(p *Plan, input File, newlineChosen bool) error {
	d := p.File.Table.Dialect
	switch count := cmp.Or(len(d.Widths), len(m.columns)); {
	case p.File.Table.Columns != count && p.File.Table.Columns != 0:
		return fmt.Errorf("%w: it has %d columns, but the table has %d", record.ErrFieldCount, count, p.File.Table.Columns)
	case slices.ContainsFunc(m.columns[:len(m.columns)-1], func(col columnRules) bool { return col.delimiter != m.delimiter }):
		return errors.New("its columns have different delimiters, which can be audited but not written")
	case d.Positional() && d.Newline != m.dialect().Newline:
		return fmt.Errorf("its rows end in %s", dialect.Show(m.dialect().Newline))
	case m.newline == "" && len(d.Widths) == len(m.columns) && !newlineChosen:
		return record.WithHint(errors.New("its fixed-width rows have no column for the line end"), "if the last column takes it in, give %v", record.OptToNewline.To("crlf"))
	}
	p.Target.Preamble = strings.Repeat(cmp.Or(m.headerNewline, d.Newline), m.headerRows)
	// Detection cannot tell the header of a table of only text, but the manager's names can.
	first, _ := input.Table.Dialect.CutLine(input.Table.Sample)
	unnoticed := !input.Header && m.isNamesRow(input.Table.Sample[:first], input.Table.Dialect.Delimiter)
	converts := slices.ContainsFunc(m.columns, func(col columnRules) bool { return col.conversion != nil })
	if !input.Header && (!unnoticed || converts) || !m.namesRow || m.dataRows > 0 || d.Positional() {
		if unnoticed {
			return record.WithHint(fmt.Errorf("%w: the first row has its columns' names, but was read as data", record.ErrAmbiguous), "add %v", record.OptHeader)
		}
		p.Target.OmitHeader = true
		if m.namesRow {
			p.Target.Preamble += m.row(&d, m.names)
		}
		p.Target.Preamble += strings.Repeat(m.row(&d, make([]string, len(m.names))), m.dataRows)
	}
	p.File.Header, p.File.Skip = m.namesRow, m.headerRows
	return nil
}

// row writes a row that SSIS skips, leaving out any character that could upset it.
func (m *manager) row(d *scan.Dialect, names []string) string {
	cells := make([]string, cmp.Or(len(d.Widths), len(names)))
	for i := range cells {
		cells[i] = strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' || strings.ContainsRune(d.Delimiter+d.Quote+d.Newline, r) {
				return -1
			}
			return r
		}, names[i])
		if d.Positional() && (!d.Ragged || i < len(cells)-1) {
			cells[i] = fmt.Sprintf("%-*.*s", d.Widths[i], d.Widths[i], cells[i])
		}
	}
	return strings.Join(cells, d.Delimiter) + d.Newline
}

func (m *model) admitToPackage(cell dialect.Cell) error {
	col := m.column(cell.Column)
	switch {
	case cell.Qualified && !col.qualified:
		return errors.New("the value needs a qualifier, but the package's column takes none")
	case cell.Header:
	case !col.Length.Holds(cell.Value):
		return fmt.Errorf("the value is longer than the package's column, which holds %d; it needs %d", col.Length.Size, col.Length.Unit.Count(cell.Value))
	case col.width.Size > 0 && !(column.Length{Size: utf8.RuneCount(cell.Value), Unit: col.width.Unit}).Holds(cell.Value):
		return errors.New("the package counts widths in bytes or UTF-16 units, and a character here takes several")
	case col.conversion != nil:
		return col.conversion.admit(cell.Value)
	}
	return nil
}
