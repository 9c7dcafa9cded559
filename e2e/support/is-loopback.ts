export function isLoopback(url: string | URL) {
  return ['127.0.0.1', 'localhost', 'hosted.localhost', '[::1]'].includes(new URL(url).hostname)
}
