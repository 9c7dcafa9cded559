import { type Message, messageDigest, type SignatureRequest } from '../engine/signature-request.ts'
import { continuation, reviewDigest } from './commit-view.ts'

const chainFamily = ({ message }: SignatureRequest) => (message.kind === 'solana' ? 'svm' : 'evm')

function reviewedPayload(message: Message) {
  switch (message.kind) {
    case 'typed-data':
      return { kind: 'evm_typed_data', typed_data: message.typedData }
    case 'personal':
      return { kind: 'evm_personal', message: message.text }
    case 'solana':
      return { kind: 'svm_message', message_base64: message.base64 }
  }
}

function signablePayload({ message, signer, chainId }: SignatureRequest) {
  if (message.kind === 'solana') {
    return { ...reviewedPayload(message), cluster: message.cluster, signer }
  }
  return {
    kind: 'evm_message',
    chain_id: chainId,
    signer,
    digest: messageDigest(message),
    message:
      message.kind === 'typed-data'
        ? { format: 'typed_data', typed_data: message.typedData }
        : { format: 'personal', message: message.text },
  }
}

export function signRequest(request: SignatureRequest) {
  const { id, message, signer, description, chainId, expiresAt } = request
  return {
    type: 'sign',
    requestId: id,
    chainFamily: chainFamily(request),
    executionKind: 'message',
    ...(message.kind === 'solana' ? { cluster: message.cluster } : { chainId }),
    signer,
    description,
    payloads: [reviewedPayload(message)],
    expiresAt: new Date(expiresAt).toISOString(),
  }
}

export function messageCommitView(request: SignatureRequest) {
  const { message, outcome } = request
  const digest = reviewDigest(request)
  return {
    commit_id: request.id,
    version: request.version,
    thread_id: request.threadId,
    stage_id: `${chainFamily(request)}:${request.stageNumber}`,
    chain_family: chainFamily(request),
    chain_ref: message.kind === 'solana' ? message.cluster : `${request.chainId}`,
    signer: request.signer,
    broadcaster: 'wallet',
    state: 'needs_signature',
    ...outcome,
    action: outcome ? null : { kind: 'sign', payload: signablePayload(request) },
    review: { version: 1, revision: 1, digest, request: signRequest(request), legs: [] },
    batch: null,
    wallet_attempt: null,
    transaction_id: null,
    failure_code: null,
    ...continuation(request),
  }
}

/** The call by which the agent asks for the signature. */
export function messageCommitCall(request: SignatureRequest) {
  const { kind: _, ...content } = reviewedPayload(request.message)
  return {
    name: request.toolName,
    label: 'Ask the wallet to sign a message',
    args: { ...content, description: request.description },
  }
}
