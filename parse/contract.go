package parse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// byContract is the state of a reader that has a contract.
type byContract struct {
	// columns are the contract's, and inFile the file's. Those that it does not list take any text.
	columns, inFile []column.Column
	// sources has each column's index in the file's records, or -1 if the file lacks it.
	sources []int
	keys    []*key
	// anyBytes leaves bytes that are not UTF-8 to the caller.
	anyBytes bool
	// arranged says that batches are handed out with the contract's names and order,
	// and sameOrder that this changes only the header.
	arranged, sameOrder bool
	names               []string
	view                record.Batch
}

// Contract returns the contract as the other options leave it, or nil.
func (r *Reader) Contract() *column.Contract { return r.options.Contract }

// Columns returns what the contract declares of each of [Reader.Names]. With no contract it returns nil.
func (r *Reader) Columns() []column.Column {
	if r.arranges() {
		return r.withLineColumns(r.contract.columns)
	}
	if r.contract == nil {
		return nil
	}
	return r.withLineColumns(r.contract.inFile)
}

// WithContract returns the options with what they leave open filled in from their contract.
// [Open] does this. It is for a caller that has defaults of its own, which must yield to the contract.
func (o Options) WithContract() Options {
	c := o.Contract
	if c == nil || o.contractApplied || o.Schema != nil {
		return o
	}
	o.contractApplied, o.agreedEncoding = true, o.Encoding == ""
	if o.Header != nil && !*o.Header {
		// Rejects that are fed back are records alone. None of them may be skipped as a title or a total.
		bare := *c
		bare.Skip, bare.SkipLast, bare.NoFooter, bare.Trailer, bare.MinRecords = 0, 0, true, "", nil
		c, o.Contract = &bare, &bare
	}
	o.Settings = overrule(c.Settings(), o.Settings)
	o.Encoding, o.Header = cmp.Or(o.Encoding, c.Encoding), cmp.Or(o.Header, new(!c.NoHeader))
	o.Skip = cmp.Or(o.Skip, &c.Skip)
	if o.SkipLast == 0 && !o.NoFooter {
		o.SkipLast, o.NoFooter = c.SkipLast, c.NoFooter
	}
	o.Trailer, o.MinRecords = cmp.Or(o.Trailer, c.Trailer), cmp.Or(o.MinRecords, c.MinRecords)
	if len(o.Comments) == 0 && c.Comment != "" {
		o.Comments = scan.Comments{c.Comment}
	}
	if len(o.Fields) == 0 && (c.Match == column.MatchExact || c.NoHeader && !*o.Header) {
		for _, f := range c.Fields {
			o.Fields = append(o.Fields, f.Name)
		}
	}
	return o
}

// overrule drops the agreed settings that the given ones replace or rule out.
func overrule(agreed, given dialect.Settings) dialect.Settings {
	if len(given.Widths) > 0 || len(agreed.Widths) > 0 && given.Delimiter != nil {
		agreed = dialect.Settings{Newline: agreed.Newline, Null: agreed.Null}
	}
	s := dialect.Settings{
		Delimiter: cmp.Or(given.Delimiter, agreed.Delimiter), Quote: cmp.Or(given.Quote, agreed.Quote),
		Newline: cmp.Or(given.Newline, agreed.Newline), Null: cmp.Or(given.Null, agreed.Null), Escape: cmp.Or(given.Escape, agreed.Escape),
		QuoteToken: cmp.Or(given.QuoteToken, agreed.QuoteToken), Trim: given.Trim || agreed.Trim, Widths: agreed.Widths, Ragged: given.Ragged || agreed.Ragged,
	}
	if len(given.Widths) > 0 {
		s.Widths = given.Widths
	}
	if given.Quote != nil && given.Escape == nil && agreed.Escape != nil {
		d := scan.CSV().With(s)
		s.Escape = &dialect.Escape{Doubled: d.Doubles(), Char: d.EscapeChar(), Text: d.Escape.Text && d.Quote == ""}
	}
	return s
}

func (o Options) validateContract() error {
	switch c := o.Contract; {
	case c == nil:
	case o.Schema != nil && o.Table == "" || o.Raw:
		return fmt.Errorf("%w: a contract is for a table, so it takes no schema and no raw reading", dialect.ErrContradiction)
	case o.Schema != nil: // the contract is applied to the chosen table
	case c.Match == column.MatchExact && len(o.Fields) != len(c.Fields):
		return fmt.Errorf("%w: %d field names for the contract's %d fields", dialect.ErrContradiction, len(o.Fields), len(c.Fields))
	case c.Match != column.MatchExact && len(o.Widths) > 0:
		return fmt.Errorf("%w: columns that have widths cannot be matched by name", dialect.ErrContradiction)
	case len(o.Fields) == 0 && !*o.Header:
		return record.WithHint(fmt.Errorf("%w: the contract matches columns by name, so with no header their order is unknown", dialect.ErrContradiction),
			"list them in the file's order with %v", record.OptFields)
	}
	return nil
}

// bindContract finds the contract's columns in the file. The unread text begins with the header, if there is one.
func (r *Reader) bindContract() error {
	c := r.options.Contract
	if c == nil {
		return nil
	}
	columns, err := c.Columns()
	if err != nil {
		return err
	}
	bound := &byContract{columns: columns, sources: make([]int, len(columns)), anyBytes: r.options.KeepGoing}
	for i := range columns {
		bound.sources[i], bound.names = i, append(bound.names, columns[i].Name)
	}
	if c.Match != column.MatchExact {
		if err := r.matchByName(bound); err != nil {
			return err
		}
	}
	bound.inFile = make([]column.Column, r.table.Columns)
	for i, source := range bound.sources {
		if source >= 0 {
			bound.inFile[source] = columns[i]
		}
	}
	bound.keys = keysOf(c, bound)
	r.contract, r.table.Fits = bound, bound.fits(&r.table.Dialect)
	return nil
}

// matchByName settles the file's own names, which the header is then held to.
func (r *Reader) matchByName(bound *byContract) error {
	text, _ := r.input.text()
	names, fields := r.options.Fields, []record.Field(nil)
	refuse := func(source int, format string, args ...any) error {
		fault := record.Fault{Err: record.ErrHeader, Message: fmt.Sprintf(format, args...), Hints: r.headerHints(names)}
		if source < len(fields) {
			fault.At = int(fields[source].Origin)
		}
		return r.locate(text, 0, fault)
	}
	if len(names) == 0 {
		if len(text) == 0 {
			return r.lacksHeader()
		}
		header := r.readNames()
		if header == nil {
			return refuse(0, "the header is damaged, so its columns cannot be matched by name")
		}
		names, fields = r.namesIn(header), header.Fields()
	}
	indexes := make(map[string]int, len(bound.columns))
	for i, c := range bound.columns {
		indexes[column.FoldName(c.Name)], bound.sources[i] = i, -1
	}
	match := r.options.Contract.Match
	for source, name := range names {
		switch i, known := indexes[column.FoldName(name)]; {
		case !known && match != column.MatchSubset && match != column.MatchPartial:
			return refuse(source, "the header has a column %q, which was not expected", name)
		case known && bound.sources[i] >= 0:
			return refuse(source, "the header has the column %q twice", name)
		case known:
			bound.sources[i] = source
		}
	}
	for i, c := range bound.columns {
		if bound.sources[i] < 0 && (match == column.MatchEqual || match == column.MatchSubset || !c.Nullable) {
			return refuse(0, "the header lacks the column %q", c.Name)
		}
	}
	if slices.Max(bound.sources) < 0 {
		return refuse(0, "the header has none of the contract's columns, such as %q", bound.columns[0].Name)
	}
	r.options.Fields, r.table.Columns = names, len(names)
	bound.arranged = !r.options.FileOrder
	bound.sameOrder = len(names) == len(bound.sources) && slices.IsSorted(bound.sources) && bound.sources[0] == 0
	return nil
}

// headerHints are for a header that is not the contract's.
func (r *Reader) headerHints(got []string) []record.Hint {
	fields := r.options.Contract.Fields
	isFirst := func(f column.Field) bool { return column.FoldName(f.Name) == column.FoldName(got[0]) }
	if len(got) == len(fields) && !slices.ContainsFunc(fields, isFirst) {
		return record.Hints("if the file is right, change the contract; if it has no header, as rejects have none, add %v", record.OptHeader.To("false"))
	}
	return record.Hints("if the file is right, change the contract")
}

// fits judges a value by its column's form alone. A length or a range says little about where a field ends.
func (c *byContract) fits(d *scan.Dialect) func(int, []byte) scan.Fit {
	return func(index int, value []byte) scan.Fit {
		declared := &c.inFile[index]
		if d.Trim {
			value = bytes.Trim(value, " \t")
		}
		f := declared.Field
		if f == nil || f.TakesAnyText() || declared.Missing(value) || d.Null != "" && string(value) == d.Null {
			return scan.Undeclared
		}
		isText := declared.Type == column.String || declared.Type == column.Any
		if fault, ok := errors.AsType[*column.Error](declared.Check(value)); ok && (isText || fault.Cause == column.CauseType) {
			return scan.Invalid
		}
		return scan.Valid
	}
}
