package normalize_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
)

func printTable(file string, options parse.Options) {
	reader, err := parse.Open(context.Background(), strings.NewReader(file), options)
	if err != nil {
		log.Fatal(err)
	}
	if err := normalize.Write(context.Background(), os.Stdout, reader, dialect.Target{}); err != nil {
		fmt.Println(err)
	}
}

func ExampleRepairs() {
	printTable("id,item,qty\n1,\"marked \"fragile\" twice\",4\n2,latch\n", parse.Options{Repair: normalize.Repairs{Pad: true}.For})
	// Output:
	// id,item,qty
	// 1,"marked ""fragile"" twice",4
	// 2,latch,
}

func ExampleCompileRules() {
	rules, err := normalize.CompileRules([]normalize.Rule{{Find: `="(\d+)"`, Replace: "$1"}})
	if err != nil {
		log.Fatal(err)
	}
	printTable("code,item\n=\"0071\",hinge\n", parse.Options{Rewrite: rules.Rewrite})
	// Output:
	// code,item
	// 0071,hinge
}

func ExampleNewRegexEngine() {
	printTable("id,item\n1,\"rail 8\"\", steel\"\n", parse.Options{Engine: normalize.NewRegexEngine})
	// Output:
	// id,item
	// 1,"rail 8"", steel"
}
