package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
)

// A call is one job of the library, on the text of a file.
type call struct {
	name string
	run  func(context.Context, io.Reader) error
}

func normalizing(name string, o normalize.Options) call {
	return call{name, func(ctx context.Context, in io.Reader) error {
		_, err := normalize.Run(ctx, io.Discard, in, o)
		return err
	}}
}

func parsing(name string, read func(context.Context, *parse.Reader) error) call {
	return call{name, func(ctx context.Context, in io.Reader) error {
		r, err := parse.Open(ctx, in, parse.Options{})
		if err != nil {
			return err
		}
		return read(ctx, r)
	}}
}

func reporting(name string, run func(context.Context, io.Reader, compare.Options) (*compare.Summary, error), o compare.Options) call {
	return call{name, func(ctx context.Context, in io.Reader) error {
		o.Report = compare.NewText(io.Discard, compare.TextOptions{Limit: 20})
		_, err := run(ctx, in, o)
		return err
	}}
}

// BenchmarkLibrary times each call from memory, detection included.
func BenchmarkLibrary(b *testing.B) {
	ssis, _ := importer.Lookup("ssis")
	feed, err := os.ReadFile("sparse.json")
	if err != nil {
		b.Fatal(err)
	}
	var byContract compare.Options
	if byContract.Contract, err = column.ReadContract(bytes.NewReader(feed)); err != nil {
		b.Fatal(err)
	}
	calls := []call{
		normalizing("ssis", normalize.Options{To: ssis}),
		normalizing("swap", normalize.Options{Target: dialect.Target{Settings: dialect.Settings{Quote: new("|~|")}}}),
		parsing("strings", func(ctx context.Context, r *parse.Reader) error {
			for record, err := range r.All(ctx) {
				if err != nil {
					return err
				}
				record.Strings()
			}
			return nil
		}),
		parsing("xml", func(ctx context.Context, r *parse.Reader) error {
			return parse.WriteXML(ctx, io.Discard, r, r.Names(), parse.XMLOptions{})
		}),
		parsing("jsonl", func(ctx context.Context, r *parse.Reader) error {
			return parse.WriteJSONLines(ctx, io.Discard, r, r.Names(), parse.JSONOptions{})
		}),
		parsing("profile", func(ctx context.Context, r *parse.Reader) error { return new(parse.Profile).Add(ctx, r) }),
		reporting("check", compare.Check, byContract),
		reporting("audit", compare.Audit, compare.Options{}),
	}
	inputs := &bench{folder: b.TempDir(), inputs: make(map[string]*input)}
	for _, size := range []int{2000, 40e6} {
		in, err := inputs.generate(sparse, size)
		if err != nil {
			b.Fatal(err)
		}
		text, err := os.ReadFile(in.path)
		if err != nil {
			b.Fatal(err)
		}
		for _, c := range calls {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				b.SetBytes(in.size)
				b.ReportAllocs()
				for b.Loop() {
					if err := c.run(b.Context(), bytes.NewReader(text)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
