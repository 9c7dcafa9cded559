import { isOfferedByHost } from './check-tool-names.ts'
import { isTextList, type Remark, remark, textOf } from './findings.ts'
import {
  isLocalNamespace,
  isSolana,
  lackingHostTool,
  privateNamespaces,
  reserves,
} from './namespaces.ts'

type Manifest = Record<string, unknown>

/** The interfaces that the local host has. Aomi's has one more. */
export const localInterfaces = ['async_tools_v1', 'routes_v1', 'secret_slots_v1', 'app_skills_v1']
const sponsoredInterface = 'evm_sponsored_4337_v1'
/** These releases came before `ffi_version`, and Aomi takes them for version 1. */
const vouchedSdks = ['5.1.1', '5.1.2']

const maxPromptBytes = 32 * 1024
/** Aomi does not publish the size of its own text. This is what one of its Apps leaves for it. */
const hostTextBytes = 20 * 1024

function* checkContract(file: Manifest): Generator<Remark> {
  const sdk = textOf(file.sdk_version)
  if (file.ffi_version != null) {
    if (file.ffi_version !== 1)
      yield remark('error', ['ffi_version'], 'ffi_version must be 1, the only one that Aomi loads.')
  } else if (sdk && !vouchedSdks.includes(sdk)) {
    const message = `SDK ${sdk} gives no ffi_version, so Aomi loads this App only on a backend with that very SDK. From SDK 6, aomi-build refuses it.`
    yield remark('warning', ['sdk_version'], message)
  }
  const path = ['required_interfaces']
  const required = file.required_interfaces ?? []
  if (!isTextList(required)) {
    yield remark('error', path, 'required_interfaces must be a list of text.')
    return
  }
  for (const name of required) {
    if (name !== sponsoredInterface && !localInterfaces.includes(name))
      yield remark(
        'error',
        path,
        `The App requires the interface ${name}, which Aomi's SDK 6 refuses.`,
      )
  }
  if (file.evm_execution || required.includes(sponsoredInterface)) {
    const message = "The App needs Aomi's sponsored transactions, so it does not run here."
    yield remark('note', file.evm_execution ? ['evm_execution'] : path, message)
  }
}

function* checkPreambleSize(preamble: string): Generator<Remark> {
  const { size } = new Blob([preamble])
  const has = `The preamble has ${size.toLocaleString('en')} bytes.`
  if (size > maxPromptBytes)
    yield remark(
      'error',
      ['preamble'],
      `${has} Aomi does not start an App with over 32 KB. Move some of it into skills.`,
    )
  else if (size > maxPromptBytes - hostTextBytes)
    yield remark(
      'warning',
      ['preamble'],
      `${has} Aomi adds text of its own, perhaps 20 KB, and does not start the App if the two pass 32 KB. Move some of it into skills.`,
    )
}

function whatIsLacking(namespace: string): string {
  if (isSolana(namespace)) return 'Solana does not run here'
  if (namespace === 'aomi-core')
    return "Aomi's scheduler, search and built-in skills do not run here"
  return 'The playground does not know it'
}

function* checkNamespaces(namespaces: string[]): Generator<Remark> {
  for (const [index, name] of namespaces.entries()) {
    const path = ['namespaces', index]
    if (privateNamespaces.includes(name))
      yield remark(
        'error',
        path,
        `The namespace ${name} is private to Aomi's host, and aomi-build refuses it.`,
      )
    else if (!isLocalNamespace(name))
      yield remark(
        'note',
        path,
        `The tools of the namespace ${name} are not offered. ${whatIsLacking(name)}.`,
      )
  }
}

function* noteLackingTools(preamble: string, toolNames: string[]): Generator<Remark> {
  const words = new Set(preamble.match(/\w+/g))
  for (const own of toolNames) words.delete(own)
  const lacking = [...words].filter((word) => lackingHostTool.test(word))
  if (lacking.length > 0) {
    const message = `The preamble names host tools that do not run here: ${lacking.slice(0, 20).join(', ')}.`
    yield remark('note', ['preamble'], message)
  }
}

function* checkToolNames(
  names: string[],
  declared: string[],
  namespaces: string[],
): Generator<Remark> {
  for (const [index, name] of names.entries()) {
    const path = ['tools', index, 'name']
    const keeper = declared.find((namespace) => reserves(namespace, name))
    if (/[^a-z\d_-]/.test(name))
      yield remark(
        'error',
        path,
        `Aomi refuses the tool name "${name}". Use only small letters, digits, "_" and "-".`,
      )
    else if (keeper)
      yield remark(
        'error',
        path,
        `${name} is the name of a host tool in ${keeper}, so aomi-build refuses the App. Rename it.`,
      )
    else if (isOfferedByHost(name, namespaces))
      yield remark(
        'warning',
        path,
        `Some of Aomi's hosts have a tool named ${name} too, and the model can be offered only one. Rename it.`,
      )
  }
}

/** What Aomi's builder or host refuses in a plugin, and what of it the local host cannot run. */
export function* checkHostFit(
  file: Manifest,
  toolNames: string[],
  namespaces: string[],
): Generator<Remark> {
  const preamble = textOf(file.preamble) ?? ''
  yield* checkContract(file)
  yield* checkPreambleSize(preamble)
  yield* checkNamespaces(namespaces)
  yield* noteLackingTools(preamble, toolNames)
  // The validator looks only at namespaces that are written out.
  yield* checkToolNames(toolNames, file.namespaces ? namespaces : [], namespaces)
  if (file.skill)
    yield remark(
      'note',
      ['skill'],
      'The single skill of SDK 3 and 4 is not given to the model here, and was not checked.',
    )
}
