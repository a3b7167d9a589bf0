package importer

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Plan says how to write one table so that an importer loads it rightly.
type Plan struct {
	// Target is what to give the writer, which then refuses any value that the importer would change.
	Target dialect.Target
	// File describes the file that is written.
	File     File
	importer *Importer
	options  LoadOptions
	written  *writtenFile
}

// Plan returns the safe way to write the table of an input file. What chosen
// sets takes the place of the importer's own choice, if the importer can read
// the result; otherwise the error wraps [ErrUnloadable]. A guessed header is
// refused with a [*record.Error], since the importer would not load that row.
func (i *Importer) Plan(input File, chosen dialect.Target) (*Plan, error) {
	return i.PlanLoad(input, chosen, LoadOptions{})
}

var errBlocks = errors.New("fixed blocks with no line ends are not supported for it")

// PlanLoad is [Importer.Plan] for a file whose path or table is known. It also
// refuses those, if the importer could not be told them. [Script] words the result.
func (i *Importer) PlanLoad(input File, chosen dialect.Target, options LoadOptions) (*Plan, error) {
	if err := i.CheckLoad(options); err != nil {
		return nil, err
	}
	if i.sheet != nil {
		return nil, i.unloadable("it takes text unchanged only from a workbook")
	}
	if chosen.Blocks() {
		return nil, i.unloadable("%w", errBlocks)
	}
	line := int64(input.Skip + 1)
	if input.Table.HeaderRejected && i.loads != nil {
		return nil, &record.Error{Line: line, RecordLine: line, Column: 1, Fault: record.Fault{
			Err: record.ErrHeader, Message: "the header cannot be set aside, since " + i.name + " goes by it",
		}}
	}
	if input.HeaderGuessed && i.loads != nil && (i.manager == nil || !i.manager.areNames(input.Names)) {
		return nil, &record.Error{Line: line, RecordLine: line, Column: 1, Fault: record.Fault{
			Err: record.ErrAmbiguous, Message: "this row may be a header or data, and " + i.name + " would not load a header",
			Hints: record.Hints("add %v if it names the columns, or %v if it is data", record.OptHeader, record.OptHeader.To("false")),
		}}
	}
	t := i.safe(input)
	if i.loads != nil && i.loads.encodingFor != nil {
		t.Encoding = cmp.Or(i.loads.encodingFor(options), t.Encoding)
	}
	if t.OmitHeader = t.OmitHeader && !input.HeaderWanted; input.HeaderWanted && i.manager != nil && !i.manager.namesRow {
		return nil, i.unloadable("%w", errors.New("it expects no header"))
	}
	safe := scan.Dialect{}.With(t.Settings)
	d := safe.With(chosen.Settings)
	t.Settings, t.LineBreaks = d.Pin(), chosen.LineBreaks
	t.Quoting, t.Encoding = cmp.Or(chosen.Quoting, t.Quoting), cmp.Or(chosen.Encoding, t.Encoding)
	encoding, err := scan.LookupEncoding(t.Encoding)
	if err = cmp.Or(err, d.Validate()); err != nil {
		return nil, err
	}
	if t.BOM != nil {
		t.BOM = new(isWide(encoding))
	}
	t.BOM = cmp.Or(chosen.BOM, t.BOM)
	p := &Plan{Target: t, importer: i, options: options, File: File{
		Table:  scan.Table{Dialect: scan.Dialect{}.With(t.Settings), Columns: input.Table.Columns, LineEnd: d.Newline},
		Header: input.Header && !t.OmitHeader, Names: input.Names, Encoding: encoding, Contract: input.Contract, Columns: input.Columns, planned: true,
		holdsEndMark: new(atomic.Bool),
	}}
	if i.loads == nil {
		return p, nil
	}
	if i.manager != nil {
		if err := i.manager.adapt(p, input, chosen.Newline != nil); err != nil {
			return nil, i.unloadable("%w", err)
		}
	}
	m, err := i.model(p.File)
	if err != nil {
		return nil, err
	}
	if err := m.checkTarget(p.Target); err != nil {
		return nil, i.unloadable("%w", err)
	}
	if i.admits != nil {
		p.Target.Admit = i.admits(m)
	}
	p.Target.Admit = m.refusingQuirks(p.Target.Admit)
	if i.manager != nil {
		p.File.Contract = nil // a package has types of its own
	}
	if err := p.describe(); err != nil {
		return nil, err
	}
	if input.Contract != nil && i.loads.types.declared() {
		p.holdToContract(input.Table.Dialect.Null != "")
	}
	if misread := i.loads.misreads[encoding.CodePage()]; misread != "" {
		p.admit(func(cell dialect.Cell) error { return checkRepertoire(cell.Value, misread) }, nil)
	}
	if i.loads == postgresLoader && options.Format == ClientScript {
		watchForEndMark(p)
	}
	if i.loads == ssisLoader && i.manager == nil {
		measureForSSIS(p, m)
	}
	return p, nil
}

// checkTarget checks that the model reads the dialect that its file is written in.
func (m *model) checkTarget(t dialect.Target) error {
	d := &m.file.Table.Dialect
	backslash := m.style.backslashes()
	switch {
	case m.recodes:
		return fmt.Errorf("it reads %s, not %s", m.encoding, m.file.Encoding)
	case m.keepsBOM && *t.BOM:
		return errors.New("it takes a byte order mark for data")
	case m.quote != d.Quote:
		return fmt.Errorf("its qualifier is %s, not %s", dialect.Show(m.quote), dialect.Show(d.Quote))
	case backslash && d.EscapeChar() != `\`, !backslash && d.EscapeChar() != "", d.Doubles() && !m.style.doubles():
		return fmt.Errorf("it does not read the escape %s", d.Escape)
	case backslash && t.Quoting != dialect.All:
		return errors.New("it needs every value qualified")
	case d.Positional():
		return nil
	case m.count > 1 && m.column(0).delimiter != d.Delimiter:
		return fmt.Errorf("its delimiter is %s, not %s", dialect.Show(m.column(0).delimiter), dialect.Show(d.Delimiter))
	case m.lineEnd([]byte(d.Newline)) != len(d.Newline):
		return fmt.Errorf("it does not take %s for a line end", dialect.Show(d.Newline))
	}
	return nil
}

// describe settles what the statements will say.
func (p *Plan) describe() (err error) {
	if p.written, err = p.importer.loads.describe(p.File, p.options); err != nil {
		return p.importer.unloadable("%w", err)
	}
	return nil
}

// admit adds a check on each value, with its shortcut for a whole batch, which may be nil.
func (p *Plan) admit(check func(dialect.Cell) error, all func(*record.Batch) bool) {
	t := &p.Target
	earlier, allEarlier := t.Admit, t.AdmitsAll
	if t.Admit, t.AdmitsAll = check, all; earlier == nil {
		return
	}
	t.Admit, t.AdmitsAll = func(cell dialect.Cell) error { return cmp.Or(earlier(cell), check(cell)) }, nil
	if allEarlier != nil && all != nil {
		t.AdmitsAll = func(b *record.Batch) bool { return allEarlier(b) && all(b) }
	}
}
