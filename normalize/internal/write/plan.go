package write

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A plan is what follows from a source and a target before any record is seen.
type plan struct {
	from, to scan.Dialect
	target   dialect.Target
	columns  int
	// keepsPadding says that nothing was asked for, so that detected padding is copied.
	keepsPadding bool
	// respells says that fields are written in another way than they were read.
	respells bool
	// comments begin the lines that the output's reader will skip.
	comments scan.Comments
	// usualEnd ends a record that had no line end and needs one.
	usualEnd string
	// blocks says that records get no line end at all.
	blocks bool
	// breaksAreData says that a bare value may hold CR and LF, because records end otherwise.
	breaksAreData bool

	encoding scan.Encoding
	// converts is false when 8-bit bytes pass through unchecked.
	converts bool
	// transcodes says that the encoding is not the source's.
	transcodes bool
	// opening is the byte order mark and the preamble, encoded.
	opening []byte

	// special marks the bytes that can keep a value from being written as it is.
	special scan.Set
	// overlapping holds the bytes of all tokens, if two of them can overlap as | and |~| do.
	overlapping string
	// qualifies says, by a field's flags, whether it is qualified even if it need not be.
	qualifies [8]bool
	// These are the ways to write a whole batch at once. Either may be nil.
	splice   *splice
	template *scan.Template
}

func newPlan(source Source, target dialect.Target) (*plan, error) {
	if err := scan.ValidateSettings(target.Settings); err != nil {
		return nil, err
	}
	table := source.Table()
	p := &plan{from: table.Dialect, to: outputDialect(table, target), target: target, columns: table.Columns}
	p.keepsPadding = table.Padded && !target.BareTable && target.Delimiter == nil && target.Quote == nil && target.Escape == nil && target.QuoteToken == ""
	p.respells = target.Delimiter != nil || target.Quote != nil || target.Escape != nil || target.QuoteToken != "" ||
		len(target.Widths) > 0 || target.Quoting != dialect.Keep
	if !target.BareTable {
		p.comments = table.Comments
	}
	if p.to.Quote != "" && p.to.Null != scan.DumpNull && (p.from.Escape.Text || target.Quoting == dialect.Minimal) {
		// Bare, it could be all that makes the output read as a dump.
		p.target.Reserved = append(slices.Clip(target.Reserved), scan.DumpNull)
	}
	p.usualEnd = cmp.Or(p.to.Newline, table.LineEnd, "\r\n")
	p.blocks = target.Blocks() || table.Blocks && target.Newline == nil && p.to.Positional() && !p.to.Ragged
	p.breaksAreData = p.to.Newline != "" && (p.to.Newline == p.from.Newline && !target.BareTable || strings.Trim(p.to.Newline, "\r\n") != "")
	if err := p.validate(); err != nil {
		return nil, err
	}
	if err := p.chooseEncoding(source); err != nil {
		return nil, err
	}

	p.special.Add(p.specialBytes())
	for flags := range record.Flags(len(p.qualifies)) {
		p.qualifies[flags] = p.to.Quote != "" && flags&record.Null == 0 &&
			(target.Quoting == dialect.All || target.Quoting == dialect.Keep && flags&record.Qualified != 0)
	}
	if slices.ContainsFunc(p.comments, func(mark string) bool { return agree(mark, p.to.Null+p.to.Delimiter) || agree(mark, p.to.Quote) }) {
		return p, nil // Any record may come to look like a comment, so each is checked.
	}
	if (len(p.comments) == 0 || p.to.Quote != "") && max(len(p.to.Quote), len(p.to.Null)) <= scan.MaxPiece {
		p.template = p.newTemplate()
	}
	// The padding of an aligned table is copied only along with its frame.
	if !table.Aligned || !target.BareTable && target.Delimiter == nil && target.Quote == nil {
		if !p.blocks {
			p.splice = p.newSplice()
		}
	}
	return p, nil
}

// forDialect returns p, or a new plan if late evidence has changed the source's dialect.
// Output that is already qualified keeps its qualifier, since a file has only one.
func (p *plan) forDialect(source Source, qualified bool) (*plan, error) {
	if now := source.Table().Dialect; now.Quote == p.from.Quote && now.Escape == p.from.Escape {
		return p, nil
	}
	target := p.target
	if qualified {
		target.Quote = &p.to.Quote
	}
	return newPlan(source, target)
}

func outputDialect(table scan.Table, target dialect.Target) scan.Dialect {
	from, to := table.Dialect, table.Dialect
	if (from.Positional() || table.Aligned) && len(target.Widths) == 0 && (target.Delimiter != nil || target.Quote != nil) {
		to = scan.CSV()
		to.Newline, to.Null = from.Newline, from.Null
	}
	to.QuoteToken, to.Trim = "", false
	if from.Escape.Text && target.Escape != nil && target.Escape.Doubled {
		to.Quote = `"`
	}
	to = to.With(target.Settings)
	if from.Escape.Text && to.Quote != "" && target.Null == nil {
		to.Null = "" // qualifiers can tell an empty string from NULL
	}
	if target.Escape == nil && to.Quote != "" {
		to.Escape = dialect.Escape{Doubled: true}
	} else if target.Escape == nil && from.Quote != "" {
		to.Escape = dialect.Escape{}
	}
	return to
}

func (p *plan) validate() error {
	refuse := func(problem string) error { return fmt.Errorf("%w: %s", dialect.ErrContradiction, problem) }
	switch to := p.to; {
	case to.Positional() && len(p.target.Widths) == 0 && p.columns > len(to.Widths):
		return record.WithHint(refuse("the output keeps the input's widths, which leave no room for an added column such as line"),
			"write a delimited file with %v, or give %v a width for each of the %d columns", record.OptTo.To("csv"), record.OptToWidths, p.columns)
	case to.Positional() && p.columns > 0 && len(to.Widths) != p.columns:
		return refuse(fmt.Sprintf("%d widths for %d columns", len(to.Widths), p.columns))
	case p.blocks && (!to.Positional() || to.Ragged):
		return refuse("an output with no line ends needs widths, and cannot be ragged")
	case !to.Positional() && to.Delimiter == "" && p.columns > 1:
		return refuse("a table of several columns needs a delimiter")
	case p.target.Quoting == dialect.All && to.Quote == "":
		return refuse("qualifying all fields needs a qualifier")
	}
	if err := p.to.Validate(); err != nil {
		return fmt.Errorf("in the output: %w", err)
	}
	return nil
}

func (p *plan) chooseEncoding(source Source) error {
	p.encoding = source.Encoding()
	if p.target.Encoding != "" {
		named, err := scan.LookupEncoding(p.target.Encoding)
		if err != nil {
			return err
		}
		// The source's own encoding knows how its file spells each character.
		if named.String() != p.encoding.String() {
			p.encoding, p.transcodes = named, true
		}
	}
	p.converts = p.target.Encoding != "" || !p.encoding.IsUTF8()
	tokens := []byte(p.to.Delimiter + p.to.Quote + p.to.Escape.Char + p.to.QuoteToken + p.to.Newline + p.to.Null + p.target.Preamble)
	if _, bad := p.encoding.Encode(nil, tokens); bad >= 0 && p.converts {
		return fmt.Errorf("%w: %s, which the output's settings need", dialect.ErrContradiction, p.encoding.Explain(tokens[bad:]).Message)
	}

	bom := source.BOM()
	if p.target.BOM != nil {
		bom = *p.target.BOM
	} else if p.transcodes {
		bom = !p.encoding.IsUTF8()
	}
	if bom {
		p.opening = []byte(p.encoding.BOM())
	}
	p.opening, _ = p.encoding.Encode(p.opening, []byte(p.target.Preamble))
	return nil
}

func (p *plan) specialBytes() string {
	to := p.to
	newline := cmp.Or(to.Newline, "\r\n")
	if scan.Overlap(to.Delimiter, to.Quote) || scan.Overlap(to.Delimiter, newline) || scan.Overlap(to.Quote, newline) {
		p.overlapping = to.Delimiter + to.Quote + to.Newline
	}
	special := "\r\n" + ctrlZ + p.overlapping + p.specialWhenQualified() + firstBytes(to.Delimiter, to.Newline) + firstBytes(p.comments...)
	if to.Escape.Text {
		special += "\t\x00"
	}
	return special
}

// specialWhenQualified returns the special bytes that qualifiers are not enough for.
func (p *plan) specialWhenQualified() string {
	special := p.target.Forbidden + firstBytes(p.to.Quote, p.to.EscapeChar(), p.to.QuoteToken)
	if p.to.QuoteToken != "" {
		special += firstBytes(p.to.TokenValue())
	}
	if p.target.LineBreaks != nil {
		special += "\r\n"
	}
	return special
}

func firstBytes(tokens ...string) (first string) {
	for _, token := range tokens {
		first += token[:min(1, len(token))]
	}
	return first
}

// ctrlZ is taken for the end of the file where a bare value ends one with it.
const ctrlZ = "\x1A"

func (p *plan) newTemplate() *scan.Template {
	bare := scan.Frame{Unless: append(slices.Clip(p.target.Reserved), p.to.Null), Special: p.special}
	if p.to.Positional() {
		// A padder leaves NULL blank.
		if bare.Unless = slices.DeleteFunc(bare.Unless, func(value string) bool { return value == "" }); p.to.Null != "" {
			bare.Unless = append(bare.Unless, "")
		}
	}
	qualified := scan.Frame{Before: p.to.Quote, After: p.to.Quote}
	qualified.Special.Add(p.specialWhenQualified())
	if p.to.Quote == "" {
		qualified = bare
	}
	template := &scan.Template{Bare: bare, Qualified: qualified, Null: scan.Frame{Before: p.to.Null}}
	switch p.target.Quoting {
	case dialect.Minimal:
		template.Qualified = bare
	case dialect.All:
		template.Bare = qualified
	}
	return template
}

// lineEnd returns what to write after a record.
func (p *plan) lineEnd(b *record.Batch, row int) string {
	own := b.Raw[b.Rows[row].End:b.Rows[row].Next]
	switch {
	case p.blocks, len(own) == 0 && !p.target.BareTable:
		return ""
	case p.to.Newline == "" && string(own) == "\n":
		return "\n"
	case p.to.Newline == "" && string(own) == "\r\n":
		return "\r\n"
	}
	return p.usualEnd
}
