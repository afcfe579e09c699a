#include "cli/build/http_client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <optional>

#include "formats/base/shared_library.h"

namespace kiln {
namespace {

struct Curl {
    decltype(&curl_global_init) global_init = nullptr;
    decltype(&curl_easy_init) init = nullptr;
    decltype(&curl_easy_reset) reset = nullptr;
    decltype(&curl_easy_cleanup) cleanup = nullptr;
    CURLcode (*set)(CURL*, CURLoption, ...) = nullptr;
    CURLcode (*info)(CURL*, CURLINFO, ...) = nullptr;
    decltype(&curl_easy_perform) perform = nullptr;
    decltype(&curl_easy_strerror) describe = nullptr;
    decltype(&curl_slist_append) append = nullptr;
    decltype(&curl_slist_free_all) free_list = nullptr;
};

std::optional<Curl> load_curl() {
    SharedLibrary library({"libcurl.so.4", "libcurl-gnutls.so.4"});
    Curl curl;
    library.bind(curl.global_init, "curl_global_init");
    library.bind(curl.init, "curl_easy_init");
    library.bind(curl.reset, "curl_easy_reset");
    library.bind(curl.cleanup, "curl_easy_cleanup");
    library.bind(curl.set, "curl_easy_setopt");
    library.bind(curl.info, "curl_easy_getinfo");
    library.bind(curl.perform, "curl_easy_perform");
    library.bind(curl.describe, "curl_easy_strerror");
    library.bind(curl.append, "curl_slist_append");
    library.bind(curl.free_list, "curl_slist_free_all");
    if (!library.is_whole() || curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) return std::nullopt;
    return curl;
}

const std::optional<Curl>& loaded_curl() {
    static const std::optional<Curl> curl = load_curl();
    return curl;
}

}  // namespace

struct HttpClient::Transfer {
    bool (*wants_more)(ByteSpan) = nullptr;
    std::span<const Blob> upload;  // empty for a GET
    std::size_t piece = 0;
    std::size_t offset = 0;
    HttpReply reply;

    static std::size_t receive(char* data, std::size_t, std::size_t size, void* self) {
        Transfer& transfer = *static_cast<Transfer*>(self);
        Bytes& body = transfer.reply.body;
        try {
            body.insert(body.end(), data, data + size);
        } catch (const std::bad_alloc&) {
            return 0;
        }
        // Reading a short error page to its end keeps the connection.
        constexpr std::size_t longest_error_page = 65536;
        transfer.reply.cut_off =
            body.size() > longest_error_page && !(transfer.wants_more && transfer.wants_more(body));
        return transfer.reply.cut_off ? 0 : size;
    }

    static std::size_t send(char* buffer, std::size_t size, std::size_t count, void* self) {
        Transfer& transfer = *static_cast<Transfer*>(self);
        std::size_t filled = 0;
        while (transfer.piece < transfer.upload.size() && filled < size * count) {
            const ByteSpan rest = transfer.upload[transfer.piece].bytes().subspan(transfer.offset);
            const std::size_t taken = std::min(rest.size(), size * count - filled);
            std::ranges::copy(rest.first(taken), buffer + filled);
            filled += taken;
            transfer.offset = taken == rest.size() ? 0 : transfer.offset + taken;
            if (taken == rest.size()) ++transfer.piece;
        }
        return filled;
    }

    // libcurl starts again if the server has closed a kept connection.
    static int rewind(void* self, curl_off_t position, int origin) {
        if (position != 0 || origin != SEEK_SET) return CURL_SEEKFUNC_CANTSEEK;
        Transfer& transfer = *static_cast<Transfer*>(self);
        transfer.piece = transfer.offset = 0;
        return CURL_SEEKFUNC_OK;
    }

    void attach(const Curl& curl, CURL* handle) {
        curl.set(handle, CURLOPT_WRITEFUNCTION, &receive);
        curl.set(handle, CURLOPT_WRITEDATA, this);
        if (upload.empty()) return;
        curl_off_t size = 0;
        for (const Blob& each : upload) size += static_cast<curl_off_t>(each.size());
        curl.set(handle, CURLOPT_UPLOAD, 1L);
        curl.set(handle, CURLOPT_INFILESIZE_LARGE, size);
        curl.set(handle, CURLOPT_READFUNCTION, &send);
        curl.set(handle, CURLOPT_READDATA, this);
        curl.set(handle, CURLOPT_SEEKFUNCTION, &rewind);
        curl.set(handle, CURLOPT_SEEKDATA, this);
    }
};

HttpClient::HttpClient(std::string bearer_token, std::uint32_t timeout_seconds)
    : token_(std::move(bearer_token)), timeout_seconds_(timeout_seconds) {}

HttpClient::~HttpClient() {
    for (void* handle : idle_handles_) loaded_curl()->cleanup(handle);
}

HttpReply HttpClient::get(const std::string& url, bool (*wants_more)(ByteSpan)) {
    Transfer transfer{.wants_more = wants_more};
    return perform(url, transfer);
}

HttpReply HttpClient::put(const std::string& url, std::span<const Blob> pieces) {
    Transfer transfer{.upload = pieces};
    return perform(url, transfer);
}

HttpReply HttpClient::perform(const std::string& url, Transfer& transfer) {
    if (!loaded_curl()) return {.trouble = "libcurl is not installed"};
    const Curl& curl = *loaded_curl();
    std::unique_lock lock(mutex_);
    CURL* handle = idle_handles_.empty() ? curl.init() : idle_handles_.back();
    if (!idle_handles_.empty()) idle_handles_.pop_back();
    lock.unlock();
    if (!handle) return {.trouble = "libcurl could not start"};

    curl_slist* headers = curl.append(nullptr, "Expect:");
    if (!transfer.upload.empty()) headers = curl.append(headers, "Content-Type: application/octet-stream");
    if (!token_.empty()) headers = curl.append(headers, fmt::format("Authorization: Bearer {}", token_).c_str());
    constexpr long crawl_bytes_per_second = 32768;
    curl.set(handle, CURLOPT_URL, url.c_str());
    curl.set(handle, CURLOPT_HTTPHEADER, headers);
    curl.set(handle, CURLOPT_USERAGENT, "kiln");
    curl.set(handle, CURLOPT_NOSIGNAL, 1L);
    curl.set(handle, CURLOPT_CONNECTTIMEOUT, timeout_seconds_);
    curl.set(handle, CURLOPT_LOW_SPEED_LIMIT, crawl_bytes_per_second);
    curl.set(handle, CURLOPT_LOW_SPEED_TIME, timeout_seconds_);
    transfer.attach(curl, handle);
    const CURLcode result = curl.perform(handle);
    if (result == CURLE_OK || transfer.reply.cut_off) {
        curl.info(handle, CURLINFO_RESPONSE_CODE, &transfer.reply.status);
    } else {
        transfer.reply.trouble = curl.describe(result);
    }
    curl.reset(handle);
    curl.free_list(headers);

    lock.lock();
    idle_handles_.push_back(handle);
    return std::move(transfer.reply);
}

}  // namespace kiln
