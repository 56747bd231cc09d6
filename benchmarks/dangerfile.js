// The peer: one regular expression a checklist step, over the added lines.
const steps = {
  builtin: /Spellings = \["__builtin_hlsl_\w+"\]/,
  header: /_HLSL_BUILTIN_ALIAS\(\w+\)/,
  sema: /case Builtin::BI__builtin_hlsl_\w+:/,
  codegen: /get\w+Intrinsic\(\)/,
  "codegen-test": /RUN: .*-emit-llvm/,
  "sema-test": /expected-error/,
  "dx-intrinsic": /def int_dx_\w+/,
  "dxil-op": /DXILOp<\d+/,
  "dx-test": /@dx\.op\.\w+/,
  "spv-intrinsic": /def int_spv_\w+/,
  "spv-lowering": /case Intrinsic::spv_\w+:/,
  "spv-test": /@llvm\.spv\.\w+/,
};

schedule(async () => {
  const paths = [...danger.git.created_files, ...danger.git.modified_files];
  const diffs = await Promise.all(paths.map((path) => danger.git.structuredDiffForFile(path)));
  const added = diffs
    .flatMap((diff) => diff.chunks.flatMap((chunk) => chunk.changes))
    .filter((change) => change.type === "add");
  const found = Object.values(steps).filter((step) => added.some((line) => step.test(line.content)));
  message(`${found.length} of 12`);
});
