package parse

import (
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// Notes mention what has been detected or kept so far, where someone may have meant otherwise.
func (r *Reader) Notes() (notes []record.Hint) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, record.Hintf(format, args...))
		}
	}
	if r.options.Schema != nil {
		return nil
	}
	d, given := r.table.Dialect, r.table.Given
	bare := strings.Trim(d.Delimiter, " ")
	note(r.table.HeaderRejected, "the header was rejected, so the output has none")
	note(given.Quote == nil && d.Quote != "" && d.Quote != `"`,
		"%s was taken for the qualifier; %v keeps it as data", dialect.Show(d.Quote), record.OptQuote.To("dquote"))
	note(given.Escape == nil && d.Escape.Text,
		`the file was read as a database's text dump, with \N for NULL; %v keeps backslashes as data`, record.OptEscape.To("double"))
	note(!d.Escape.Text && d.Null == "" && r.unsettled.dump&needed != 0,
		`\N was kept as text, since not all of the file reads as a text dump; %v or %v makes it NULL`, record.OptEscape.To("text"), record.OptNull.To(`'\N'`))
	note(given.Escape == nil && d.EscapeChar() != "" && !d.Escape.Text,
		"%s was taken for an escape; %v keeps it as data", dialect.Show(d.EscapeChar()), record.OptEscape.To("double"))
	note(given.Delimiter == nil && bare != "" && bare != d.Delimiter,
		"the blanks beside each delimiter were taken for padding; %v keeps them as data", record.OptDelimiter.To(dialect.Spell(bare)))
	note(r.table.Padded, "the space after each delimiter was taken for padding; %v keeps it as data", record.OptDelimiter.To(dialect.Spell(bare)))
	note(r.detected.FixedWidths, "each line was read as one value; if its fields have fixed widths, give %v", record.OptWidths)
	note(r.counts.Empty > 0, "kept %s with only empty cells; %v leaves them out", record.Counted(r.counts.Empty, "record"), record.OptSkipEmpty)
	return append(notes, r.contractNotes()...)
}
