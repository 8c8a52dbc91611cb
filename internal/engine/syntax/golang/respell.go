package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// respell renames `new` wherever it is given a value, as Go 1.26 allows. The grammar expects a type there,
// and reads any other name as a plain call.
func respell(source []byte) (respelt []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for node := range ast.Preorder(file) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || len(call.Args) != 1 || readsAsType(call.Args[0]) {
			continue
		}
		if name, isName := call.Fun.(*ast.Ident); isName && name.Name == "new" {
			if respelt == nil {
				respelt = slices.Clone(source)
			}
			respelt[name.Pos()-file.FileStart] = '_'
		}
	}
	return respelt
}

func readsAsType(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.Ident, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType, *ast.IndexListExpr:
		return true
	case *ast.SelectorExpr:
		_, isQualified := e.X.(*ast.Ident)
		return isQualified
	case *ast.StarExpr:
		return readsAsType(e.X)
	case *ast.ParenExpr:
		return readsAsType(e.X)
	case *ast.IndexExpr:
		_, isNested := e.X.(*ast.IndexExpr)
		return !isNested && readsAsType(e.X) && readsAsType(e.Index)
	}
	return false
}
