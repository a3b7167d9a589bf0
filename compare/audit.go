package compare

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// Audit finds the records of a file that an importer would not load rightly.
// Damage is not an error. After an error, the summary covers what was read.
func Audit(ctx context.Context, r io.Reader, o Options) (*Summary, error) {
	if o.Table != "" {
		return o.run(func(*Tally) error {
			return record.WithHint(errors.New("an importer reads the whole file, and not one table of it"),
				"have normalize write the table with %v, and give that file instead", record.OptTable)
		})
	}
	if o.Schema != nil {
		o.As = "BizTalk"
		return o.run(func(t *Tally) error {
			t.Footing = "by its documentation"
			return t.auditSchema(ctx, r, o.Options)
		})
	}
	if o.Importer == nil {
		o.Importer, _ = importer.Lookup("naive")
	}
	o.As, o.FileOrder = o.Importer.Name(), true // which is how the importer meets the columns
	return o.run(func(t *Tally) error {
		in, err := o.Importer.Open(ctx, r, o.reading())
		if err != nil {
			return err
		}
		if err = t.Audit(ctx, in.Reader, o.Importer); t.Fix != nil {
			t.Fix.Reading, t.Fix.Reading.Reject = in.Options, o.Reject
		}
		switch {
		case err != nil:
		case in.Recognized && in.Table().Dialect.Newline == "":
			t.notef("it was read as a file that was written for %s", t.As)
		case in.Resembles != nil && t.Damaged > 0:
			t.notef("nothing proves that quotes are data; if the file was written for %s, add %v", t.As, record.OptQuote.To("none"))
		}
		return err
	})
}

// Audit compares the records of r with what the importer would load from the
// same text. Unlike the function [Audit], it leaves it to r's options whether
// damaged records are repaired, and whether a refused one ends the audit.
func (t *Tally) Audit(ctx context.Context, r *parse.Reader, as *importer.Importer) error {
	if err := t.declare(r.Names()); err != nil {
		return err
	}
	file := importer.FileOf(r)
	t.Footing = as.Footing()
	au := &audit{Tally: t, top: true, headerGuessed: file.HeaderGuessed}
	if file.HeaderGuessed {
		file.Header, file.HeaderGuessed = false, false
		t.notef("nothing proves that the first row is a header, so it was audited as data; %v says that it is one", record.OptHeader)
	}
	if sheet, ok := as.Sheet(); ok {
		if au.sheetRecords = int64(sheet.Rows - file.Skip); file.Header {
			au.sheetRecords--
		}
	}
	au.fixFinder = newFixFinder(as, file)
	err := record.Drain(ctx, r, func() record.Stage {
		file.Table = r.Table()
		model, err := as.Model(file)
		if err != nil {
			return failedStage{err}
		}
		t.widen(max(model.Columns(), file.Table.Columns))
		aligner := newAligner(model, file.Table.Dialect, len(t.Columns))
		_, aligner.retypes = as.Sheet()
		return &stage{audit: au, aligner: aligner, fixFinder: au.fixFinder}
	})
	if err == nil || errors.Is(err, record.ErrNoRecords) { // each refusal is a finding already
		err = au.catchUp(true)
	} else if errors.As(err, new(*record.Error)) {
		err = cmp.Or(au.stopShort(), err)
	}
	if errors.Is(err, importer.ErrUnloadable) || err == nil && t.Damaged > 0 {
		t.Fix = au.suggest(r.Counts().Rejected)
	}
	if err != nil {
		return err
	}
	if au.aligner != nil {
		for _, mismatch := range au.aligner.model.Mismatches() {
			t.notef("for %s, %v", as.Name(), mismatch)
		}
	}
	for _, column := range t.Columns {
		if column.WidthNeeded > 0 {
			t.notef("the column %q has a width of %d, and needs %d", column.Name, column.Width, column.WidthNeeded)
		}
	}
	t.Notes = append(t.Notes, as.Assumptions()...)
	t.noteCount(r.Counts().Repaired, "record", "had to be repaired to find the expected values")
	t.noteCount(int64(file.Skip), "line", "stood above the table")
	t.noteCount(au.blankRows, "blank line", "would be loaded, with no values")
	return nil
}
