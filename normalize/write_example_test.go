package normalize_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
)

func ExampleWrite() {
	const file = `id,item
1,"the ""long"" rail"
2,"marked "fragile" twice"
`
	ctx := context.Background()
	r, err := parse.Open(ctx, strings.NewReader(file), parse.Options{Repair: normalize.Repairs{}.For})
	if err != nil {
		log.Fatal(err)
	}
	target := dialect.Target{Settings: dialect.Settings{Quote: new("|~|")}}
	if err := normalize.Write(ctx, os.Stdout, r, target); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,item
	// 1,|~|the "long" rail|~|
	// 2,|~|marked "fragile" twice|~|
}
