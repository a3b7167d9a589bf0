package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A digest stands for a sequence of values.
type digest struct {
	count int
	hash  uint64
}

var seed = maphash.MakeSeed()

func (d *digest) add(value []byte) {
	d.count, d.hash = d.count+1, d.hash*31+maphash.Bytes(seed, value)
}

func (d digest) against(in *input) error {
	if d != in.values {
		return fmt.Errorf("the output's %d values are not the input's %d", d.count, in.values.count)
	}
	return nil
}

// A check says what is wrong with a command's output, if anything.
type check func(output io.Reader, in *input) error

// holdsTable checks flat output, which must be in CSV as changed by the options.
func holdsTable(options parse.Options) check {
	return func(output io.Reader, in *input) error {
		o := options
		o.Settings = scan.CSV().With(o.Settings).Pin()
		if o.Header == nil {
			o.Header = &in.header
		}
		r, err := parse.Open(context.Background(), output, o)
		var got digest
		for err == nil {
			var b *record.Batch
			if b, err = r.Read(context.Background()); err == nil && b.Kind == record.Records {
				for _, f := range b.Fields() {
					got.add(b.Value(f))
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		return got.against(in)
	}
}

var holdsCSV = holdsTable(parse.Options{})

func holdsDialect(s dialect.Settings) check { return holdsTable(parse.Options{Settings: s}) }

// holdsXML checks the text of the elements that have no children.
func holdsXML(output io.Reader, in *input) error {
	decoder := xml.NewDecoder(bufio.NewReader(output))
	var got digest
	var text []byte
	for leaf := false; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			leaf, text = true, text[:0]
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			if leaf {
				got.add(text)
			}
			leaf = false
		}
		if errors.Is(err, io.EOF) {
			return got.against(in)
		}
		if err != nil {
			return err
		}
	}
}

// holdsJSON checks the values of flat objects, one a line. A NULL counts as empty.
func holdsJSON(output io.Reader, in *input) error {
	decoder := json.NewDecoder(output)
	var got digest
	for isKey := true; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return got.against(in)
		} else if err != nil {
			return err
		}
		if _, isBrace := token.(json.Delim); isBrace {
			continue
		}
		if value, _ := token.(string); !isKey {
			got.add([]byte(value))
		}
		isKey = !isKey
	}
}

// holdsWorkbook checks the cells below the header. No row may end in an empty one.
func holdsWorkbook(output io.Reader, in *input) error {
	book, err := excelize.OpenReader(output)
	if err != nil {
		return err
	}
	rows, err := book.GetRows(book.GetSheetName(0))
	var got digest
	for _, cell := range slices.Concat(rows[min(1, len(rows)):]...) {
		got.add([]byte(cell))
	}
	return errors.Join(err, book.Close(), got.against(in))
}

func isEmpty(output io.Reader, _ *input) error {
	if n, err := io.Copy(io.Discard, output); n > 0 || err != nil {
		return errors.Join(fmt.Errorf("%d bytes of output", n), err)
	}
	return nil
}

// mentions checks that a report gives a figure that is known from the input.
func mentions(figure func(in *input) int) check {
	return func(output io.Reader, in *input) error {
		report, err := io.ReadAll(output)
		if want := strconv.Itoa(figure(in)); err == nil && !bytes.Contains(bytes.ReplaceAll(report, []byte(","), nil), []byte(want)) {
			return fmt.Errorf("the report does not give the figure %s", want)
		}
		return err
	}
}

var (
	countsRecords = mentions(func(in *input) int { return in.records })
	countsDamage  = mentions(func(in *input) int { return in.awkward })
)
