#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "formats/base/bytes.h"

namespace kiln {

struct HttpReply {
    long status = 0;       // 0 if there was no whole answer
    std::string trouble;   // why not; it holds no part of the request
    bool cut_off = false;  // the caller wanted no more of the body
    Bytes body;
};

// GET and PUT over kept-alive connections, following no redirect. libcurl takes 13 ms to load, so that waits for the
// first request. Thread-safe.
class HttpClient {
public:
    // A request fails after `timeout_seconds` without a connection, or at a crawl.
    HttpClient(std::string bearer_token, std::uint32_t timeout_seconds);
    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;
    ~HttpClient();

    // `wants_more` sees the body as it grows.
    HttpReply get(const std::string& url, bool (*wants_more)(ByteSpan so_far));
    HttpReply put(const std::string& url, std::span<const Blob> pieces);

private:
    struct Transfer;
    HttpReply perform(const std::string& url, Transfer& transfer);

    std::string token_;
    long timeout_seconds_;
    std::mutex mutex_;
    std::vector<void*> idle_handles_;
};

}  // namespace kiln
