package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/schema"
)

// schemaComparison sets BizTalk's reading of a file beside the one that heeds quotes.
func schemaComparison(c *cli.Context) (comparison, error) {
	options, err := schemaOptions(c)
	if err != nil {
		return comparison{}, err
	}
	parts, files, err := loadParts(c)
	quote := *cmp.Or(options.Quote, new(`"`))
	run := func(ctx context.Context, in io.Reader, _ parse.Options, t *compare.Tally) error {
		if err := t.Declare(parts.FieldNames()); err != nil {
			return err
		}
		var expected, got []compare.Named
		abandoned := false
		return schema.Compare(ctx, parts, options, in, func(p *schema.Pair) error {
			if abandoned || p.Agree {
				t.Records++
				return nil
			}
			if abandoned = p.Failure != nil; abandoned {
				t.Notes = append(t.Notes, fmt.Sprintf("BizTalk would fail the whole file at line %d, so later records were not compared.", p.Line))
			}
			expected, got = namedCells(expected, p.Aware), namedCells(got, p.Naive)
			return t.CompareRecord(compare.Readings{
				Line: p.Line, Expected: expected, Got: got, Delimiter: p.Delimiter, Quote: quote, Failure: p.Failure, Unreadable: p.Surplus,
			})
		})
	}
	return comparison{subject: compare.Subject{As: "BizTalk"}, alsoReads: files, run: run}, err
}

func namedCells(dst []compare.Named, cells []schema.Cell) []compare.Named {
	dst = dst[:0]
	for _, cell := range cells {
		dst = append(dst, compare.Named{Column: cell.Name, Value: cell.Value})
	}
	return dst
}
